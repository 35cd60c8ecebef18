import { readdirSync, readFileSync } from 'node:fs';

// These read /proc, so the benchmarks run on Linux.

function statusBytes(pid: number, field: string): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) * 1024;
}

export const residentBytes = (pid: number): number => statusBytes(pid, 'VmRSS');
export const peakBytes = (pid: number): number => statusBytes(pid, 'VmHWM');
export const openFiles = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length;

export function cpuMs(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 13) ?? [];
  return (Number(user) + Number(system)) * 10;
}
