import type { PreflightItem } from '@ralphd/contracts';
import { quote } from 'shlex';
import { columns, indent, section } from './layout.ts';
import { colors } from './output.ts';
import { counted, marks } from './wording.ts';

const markOf = { ok: marks.good, warn: marks.attention, fail: marks.bad };

export function checklist(items: PreflightItem[]): string[] {
  const withStatus = (status: PreflightItem['status']): PreflightItem[] =>
    items.filter((item) => item.status === status);
  const [blockers, warnings] = [withStatus('fail'), withStatus('warn')];
  const verdict =
    blockers.length > 0 ? colors.red(counted(blockers.length, 'blocker')) : colors.green('Ready: no blockers');
  return [
    colors.bold('Preflight check'),
    ...columns(items.map(({ status, name, detail }) => [`${markOf[status]} ${status}`, name, detail])).map(
      (row) => `  ${row}`,
    ),
    '',
    `${verdict}${warnings.length > 0 ? `, ${counted(warnings.length, 'warning')}` : ''}.`,
    ...section('Fix before a loop can start', blockers.flatMap(remedy)),
    ...section('Optional', warnings.flatMap(remedy)),
  ];
}

function remedy({ name, fix, grant }: PreflightItem): string[] {
  const steps = grant ? `${grant.reach}\nralphd preflight --approve ${quote(grant.key)}` : fix;
  return steps ? [`${grant?.title ?? name}:`, ...indent(steps).map(colors.cyan)] : [];
}
