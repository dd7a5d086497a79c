#!/bin/sh
# Takes the package through its life: package-life.sh DEB SCRATCH URL
# Run it in a mount namespace of its own. What it changes lies in overlays that end with it.
set -eu
mount -t tmpfs none "$2"
for folder in etc usr var run; do
  mkdir "$2/$folder" "$2/$folder.work"
  if ! mount -t overlay none -o "lowerdir=/$folder,upperdir=$2/$folder,workdir=$2/$folder.work" "/$folder" 2>/dev/null; then
    echo no overlays
    exit
  fi
done
rm -rf /run/systemd/system
set -x
cd /
PATH=/usr/sbin:/sbin:$PATH
settings=/etc/textspool/textspool.properties
queue=/var/spool/textspool
install_it() { dpkg --force-depends --no-triggers --force-unsafe-io -i "$1"; }

install_it "$1"
[ "$(stat -c '%U %G %a' $settings)" = 'root textspool 640' ]
[ "$(stat -c '%U %G %a' $queue)" = 'textspool textspool 2770' ]
if command -v systemd-analyze; then
  [ -z "$(systemd-analyze verify --man=no /lib/systemd/system/textspool.service 2>&1 | grep textspool)" ]
fi

echo "textspool.url=$3" >>$settings
textspool check
textspool enqueue --to +12025550101 --text 'by root'
setpriv --reuid nobody --regid nogroup --groups textspool textspool enqueue --to +12025550102 --text 'by a member'
textspool run --workers 1
textspool opt-out add +12025550103
textspool enqueue --to +12025550101 --text later --send-at 2099-01-01T00:00Z

install_it "$1"
grep -F "$3" $settings
[ "$(stat -c '%U %G %a' $settings)" = 'root textspool 640' ]

dpkg --no-triggers --purge textspool
[ ! -e $settings ]
[ ! -e /usr/bin/textspool ]
install_it "$1"
textspool opt-out list | grep -F +12025550103
grep -l later $queue/*.json
