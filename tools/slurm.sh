#!/bin/bash
# Runs tools/slurm.R against a one-node Slurm that lasts as long as this script. The daemons have a temporary
# configuration and a network of their own, which has only the loopback interface.
# Needs root, the installed package, future.batchtools, and Debian's slurm-wlm, munge and iproute2.
set -euo pipefail
if [ "${1:-}" != --isolated ]; then
  exec unshare --net --uts "$0" --isolated
fi
hostname localhost
ip link set lo up
# Slurm looks up addresses with AI_ADDRCONFIG, which finds none while 127.0.0.1 is the only one.
ip address add 127.0.0.2/8 dev lo

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
chmod 755 "$scratch"
export SLURM_CONF=$scratch/slurm.conf
# batchtools finds its jobs by this name.
export USER=root
daemons=()

stop() {
  local status=$?
  if [ $status -ne 0 ]; then tail -n 15 "$scratch"/*.log >&2 || true; fi
  timeout 10 scancel --user=root || true
  kill "${daemons[@]}" || true
  wait
  rm -rf "$scratch"
}
trap stop EXIT

cat > "$SLURM_CONF" <<CONF
ClusterName=cuiselect
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

mkdir "$scratch/state" "$scratch/spool"
mungekey --create --keyfile="$scratch/munge.key"
munged --foreground --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" > "$scratch/munged.log" 2>&1 &
daemons+=($!)
timeout 20 bash -c "until [ -S '$scratch/munge.socket' ]; do sleep 0.2; done"
for daemon in slurmctld slurmd; do
  $daemon -D > "$scratch/$daemon.log" 2>&1 &
  daemons+=($!)
done
timeout 60 bash -c 'until [ "$(sinfo --noheader --format=%t)" = idle ]; do sleep 0.5; done'

cd "$scratch"
timeout 600 Rscript "$root/tools/slurm.R"
