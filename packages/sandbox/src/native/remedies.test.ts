import { expect, test } from 'vitest';
import { failedStart } from './remedies.ts';

test.each([
  ['a container', { '/.dockerenv': '' }, '--security-opt seccomp=unconfined'],
  [
    'AppArmor',
    { '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1' },
    'profile ralphd-bwrap /usr/bin/bwrap',
  ],
  ["Debian's switch", { '/proc/sys/kernel/unprivileged_userns_clone': '0' }, 'kernel.unprivileged_userns_clone=1'],
  ['a limit of none', {}, 'user.max_user_namespaces='],
])('user namespaces that are blocked by %s get their own remedy', (_blocker, files, remedy) => {
  const machine = { isRoot: false, read: (path) => files[path] };
  expect(
    failedStart('bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted', '/usr/bin/bwrap', machine).fix,
  ).toContain(remedy);
});
