import { existsSync, readFileSync } from 'node:fs';
import type { Environment } from '@ralphd/contracts';
import { findProgram } from '../shell.ts';
import { SandboxError } from '../trial.ts';

/** The facts about this machine that decide a remedy. */
export interface Machine {
  isRoot: boolean;
  /** The trimmed content of a file, or undefined if there is none. */
  read(path: string): string | undefined;
}

const thisMachine: Machine = {
  isRoot: process.getuid?.() === 0,
  read: (path) => (existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined),
};

const installers: Record<string, string[]> = {
  'apt-get': ['apt-get update', 'apt-get install -y'],
  dnf: ['dnf install -y'],
  pacman: ['pacman -S --needed --noconfirm'],
  zypper: ['zypper --non-interactive install'],
  apk: ['apk add'],
};

export function missingPackages(
  packages: string[],
  userEnv: Environment,
  { isRoot }: Machine = thisMachine,
): SandboxError {
  const cause = `The sandbox needs ${packages.join(' and ')}, which ${packages.length > 1 ? 'are' : 'is'} not installed.`;
  const steps = Object.entries(installers).find(([program]) => findProgram(program, userEnv))?.[1];
  if (!steps) return new SandboxError(cause, `Install ${packages.join(' and ')} with this system's package manager.`);
  const command = steps.map((step) => (isRoot ? step : `sudo ${step}`)).join(' && ');
  return new SandboxError(cause, `${command} ${packages.join(' ')}`, isRoot);
}

/** Says why bubblewrap printed `output` and did not start. */
export function failedStart(output: string, bwrap: string, { read }: Machine = thisMachine): SandboxError {
  const cause = `The sandbox could not start: ${output || 'bubblewrap gave no reason'}`;
  const isRefusal = /namespace|uid map|RTM_NEW|mount proc|make \/ slave|pivot_root/i.test(output);
  if (!isRefusal) return new SandboxError(cause, 'Mend what bubblewrap names, or use --sandbox docker.');

  if (read('/.dockerenv') !== undefined || read('/run/.containerenv') !== undefined) {
    return new SandboxError(
      `${cause} This container forbids user namespaces.`,
      'Start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined',
    );
  }
  if (read('/proc/sys/kernel/apparmor_restrict_unprivileged_userns') === '1') {
    const profile = `abi <abi/4.0>,\\nprofile ralphd-bwrap ${bwrap} flags=(unconfined) {\\n  userns,\\n}\\n`;
    return new SandboxError(
      `${cause} AppArmor keeps bubblewrap from making user namespaces.`,
      `printf '${profile}' | sudo tee /etc/apparmor.d/ralphd-bwrap && sudo apparmor_parser -r /etc/apparmor.d/ralphd-bwrap`,
    );
  }
  const setting =
    read('/proc/sys/kernel/unprivileged_userns_clone') === '0'
      ? 'kernel.unprivileged_userns_clone=1'
      : 'user.max_user_namespaces=15000';
  return new SandboxError(
    `${cause} This machine forbids user namespaces.`,
    `echo ${setting} | sudo tee /etc/sysctl.d/60-ralphd.conf && sudo sysctl --system`,
  );
}
