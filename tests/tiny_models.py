"""Working `.tflite` files of under a kilobyte, built without TensorFlow."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

OPERATORS = schema.BuiltinOperator
QUANTISATION = {"uint8": (1 / 128, 128), "int8": (1 / 128, 0)}
"""Scale and zero point: every type spans -1 to 1."""


class Graph:
    """Add tensors and operators in order, then `write`."""

    def __init__(self):
        self.model = schema.ModelT()
        self.model.version = 3
        self.model.buffers = [schema.BufferT()]
        self.model.operatorCodes = []
        self.graph = schema.SubGraphT()
        self.graph.tensors, self.graph.operators = [], []
        self.model.subgraphs = [self.graph]

    def tensor(self, shape, dtype, name="", data=None):
        tensor = schema.TensorT()
        tensor.shape, tensor.name = list(shape), name
        tensor.type = getattr(schema.TensorType, dtype.upper())
        if dtype in QUANTISATION:
            scale, zero = QUANTISATION[dtype]
            tensor.quantization = schema.QuantizationParametersT()
            tensor.quantization.scale, tensor.quantization.zeroPoint = [scale], [zero]
        if data is not None:
            tensor.buffer = len(self.model.buffers)
            self.model.buffers.append(schema.BufferT())
            self.model.buffers[-1].data = np.frombuffer(np.asarray(data, dtype).tobytes(), np.uint8)
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def operator(self, code, inputs, output, options=None):
        self.model.operatorCodes.append(schema.OperatorCodeT())
        self.model.operatorCodes[-1].builtinCode = code
        self.model.operatorCodes[-1].deprecatedBuiltinCode = code
        operator = schema.OperatorT()
        operator.opcodeIndex = len(self.model.operatorCodes) - 1
        operator.inputs, operator.outputs = inputs, [output]
        if options is not None:
            operator.builtinOptions = options
            operator.builtinOptionsType = getattr(
                schema.BuiltinOptions, type(options).__name__.removesuffix("T")
            )
        self.graph.operators.append(operator)
        return output

    def reshaped(self, source, shape, dtype, name=""):
        wanted = self.tensor([len(shape)], "int32", data=shape)
        return self.operator(OPERATORS.RESHAPE, [source, wanted], self.tensor(shape, dtype, name))

    def write(self, path, inputs, outputs):
        self.graph.inputs, self.graph.outputs = inputs, outputs
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), file_identifier=b"TFL3")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(builder.Output())
        return path


def embedding_model(path, dtype="uint8", side=16, cells=4, channels=3, signed=True):
    """Its one output, [1, cells * cells * channels], is each cell's mean colour from -1 to 1.

    Unless `signed`, an integer model's lowest value is 0, as after the last layer of a real one.
    """
    graph = Graph()
    picture = graph.tensor([1, side, side, channels], dtype, "picture")
    pool = schema.Pool2DOptionsT()
    pool.padding = schema.Padding.VALID
    pool.strideW = pool.strideH = pool.filterWidth = pool.filterHeight = side // cells
    means = graph.tensor([1, cells, cells, channels], dtype, "means")
    graph.operator(OPERATORS.AVERAGE_POOL_2D, [picture], means, pool)
    embedding = graph.reshaped(means, [1, cells * cells * channels], dtype, "embedding")
    for index in () if signed else (picture, means, embedding):
        graph.graph.tensors[index].quantization.zeroPoint = [np.iinfo(dtype).min]
    return graph.write(path, [picture], [embedding])


def constant_model(path, outputs, dtype="uint8", shape=(1, 32, 32, 3)):
    """Whatever it is shown, it answers with `outputs`: a dict of names and float arrays."""
    graph = Graph()
    picture = graph.tensor(shape, dtype, "picture")
    answers = []
    for name, values in outputs.items():
        constant = graph.tensor([np.size(values)], "float32", data=values)
        answers.append(graph.reshaped(constant, np.shape(values), "float32", name))
    return graph.write(path, [picture], answers)
