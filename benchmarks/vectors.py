"""Which kernels LLVM turns into NEON vector code for the Cortex-A72 of a Raspberry Pi 4.

A child process warms the plugins with numba's optimiser off, so that nothing of this machine's
processor is in their intermediate code. That code is then optimised as numba would on the Pi.
"""

import contextlib
import importlib
import json
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from llvmlite import binding as llvm
from numba.extending import is_jitted

from edged import Unavailable
from edged.plugins.registry import installed

TRIPLE, PROCESSOR = "aarch64-unknown-linux-gnu", "cortex-a72"
KINDS = "motion", "tracker", "follower", "detector", "classifier"
NEON = re.compile(r"^\s+(?!mov|dup)\w+\s+v\d+\.(?:16b|8b|8h|4h|4s|2s|2d)", re.MULTILINE)
"""An instruction that computes a whole vector register. Mere copies do not count."""


def kernels_of(package):
    """The kernels in a package, by their dotted names."""
    found = {}
    for each in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        for name, value in vars(importlib.import_module(each.name)).items():
            if is_jitted(value) and value.__module__ == each.name:
                found[f"{each.name}.{name}"] = value
    return found


def retarget(kernel, machine):
    """How many vector loops and NEON instructions the kernel has, with what it inlines."""
    signature = kernel.signatures[0]
    module = llvm.parse_assembly(kernel.inspect_llvm(signature))
    module.triple, module.data_layout = TRIPLE, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    name = kernel.overloads[signature].fndesc.mangled_name
    loops = len(re.findall(r"^vector\.body\d*:", str(module.get_function(name)), re.MULTILINE))
    body = machine.emit_assembly(module).partition(f"\n{name}:")[2].partition(".Lfunc_end")[0]
    return {"vector loops": loops, "NEON instructions": len(NEON.findall(body))}


def survey(models, kinds):
    """A row for each kernel that warming the plugins of these kinds compiles."""
    registry = installed()
    for kind in kinds:
        for name in registry.names(kind):
            with contextlib.suppress(Unavailable):
                registry.build(kind, name, {}, registry.context(models))[1].warm()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(cpu=PROCESSOR, opt=3)
    return [
        {"kernel": name.removeprefix("edged_plugins."), **retarget(kernel, machine)}
        for name, kernel in kernels_of("edged_plugins").items()
        if kernel.signatures
    ]


def run(data, models):
    with tempfile.TemporaryDirectory() as cache:
        plain = {**os.environ, "NUMBA_OPT": "0", "NUMBA_CACHE_DIR": cache}
        command = sys.executable, "-W", "ignore", "-m", __name__, str(models), *KINDS
        rows = subprocess.run(command, env=plain, check=True, stdout=subprocess.PIPE).stdout
    yield f"Kernels compiled for {PROCESSOR}", json.loads(rows)


if __name__ == "__main__":
    print(json.dumps(survey(Path(sys.argv[1]), sys.argv[2:])))
