#!/bin/sh
# Starts a real systemd, on a throw-away copy of the folders that `edged install` writes to.
# It must be the first process of new mount, pid, cgroup and network namespaces.
# Arguments: a Python that all users can run, the checkout, its site-packages, a folder of plugins.
set -eu
[ $$ = 1 ]
mount -t tmpfs -o mode=755 none /run
cd /run
mkdir -p systemd/system test/source test/site test/plugins test/units test/etc test/work
mount --bind -o ro "$2" test/source
mount --bind -o ro "$3" test/site
mount --bind -o ro "$4" test/plugins
mount -t overlay -o lowerdir=/etc,upperdir=/run/test/etc,workdir=/run/test/work none /etc
for folder in /var/lib /var/cache /usr/local/share /etc/systemd/system; do
    mount -t tmpfs -o mode=755 none $folder
done
rm -rf /etc/edged
mount -t cgroup2 none /sys/fs/cgroup
ip link set lo up

"$1" -m venv --without-pip test/venv
printf '/run/test/%s\n' source source/plugins source/plugins/example site plugins \
    >"$(echo test/venv/lib/*/site-packages)/test.pth"

# There is no journal and no boot. Nobody waits a minute for the watchdog.
mkdir test/units/edged@.service.d
cat >test/units/edged@.service.d/test.conf <<UNIT
[Unit]
DefaultDependencies=no
[Service]
StandardOutput=append:/run/test/log
WatchdogSec=10
RestartSec=0.2
UNIT
printf '[Unit]\nDefaultDependencies=no\n' >test/units/test.target

# A user's manager in the system's folders. As process 1 it would try to set up a whole machine.
umask 0 # As process 1 has, so that any user can write to the notify socket.
env -i PATH=/usr/bin:/bin XDG_RUNTIME_DIR=/run XDG_CONFIG_HOME=/var/lib XDG_STATE_HOME=/var/lib \
    XDG_CACHE_HOME=/var/cache SYSTEMD_UNIT_PATH=/run/test/units:/etc/systemd/system \
    /lib/systemd/systemd --user --unit=test.target --log-target=console &
wait
