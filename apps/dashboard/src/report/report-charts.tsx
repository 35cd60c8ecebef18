import type { Report } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Legend, Tooltip, XAxis, YAxis } from 'recharts';
import { Panel } from '../kit/panel.tsx';
import { formatCost } from '../text/format.ts';

const twoDaysMs = 48 * 3_600_000;
const axis = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } };
const tooltipStyle = { background: 'var(--color-surface)', border: '1px solid var(--color-line)', borderRadius: 6 };

export function ReportCharts({ report }: { report: Report }): ReactNode {
  const byHour = report.until - report.since <= twoDaysMs;
  const period = new Intl.DateTimeFormat(undefined, byHour ? { hour: 'numeric' } : { month: 'short', day: 'numeric' });
  const data = report.buckets.map((bucket) => ({ ...bucket, label: period.format(bucket.start) }));
  return (
    <div className="grid gap-4 sm:auto-cols-fr sm:grid-flow-col">
      <Chart title="Landed and failed" data={data}>
        <Bar dataKey="landed" name="Landed" stackId="all" fill="var(--color-accent)" isAnimationActive={false} />
        <Bar dataKey="failed" name="Failed" stackId="all" fill="var(--color-bad)" isAnimationActive={false} />
      </Chart>
      {report.costUsd !== null && (
        <Chart title="Cost" data={data} format={(usd) => formatCost(usd)}>
          <Bar dataKey="costUsd" name="Cost" fill="var(--color-accent)" isAnimationActive={false} />
        </Chart>
      )}
    </div>
  );
}

function Chart({
  title,
  data,
  format,
  children,
}: {
  title: string;
  data: object[];
  format?: (value: number) => string;
  children: ReactNode;
}): ReactNode {
  return (
    <Panel title={title} padded>
      <BarChart responsive aria-label={title} data={data} maxBarSize={28} className="h-52 w-full text-xs">
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis dataKey="label" {...axis} />
        <YAxis width="auto" allowDecimals={!!format} tickFormatter={format} {...axis} />
        <Tooltip
          cursor={{ fill: 'var(--color-subtle)' }}
          contentStyle={tooltipStyle}
          formatter={(value) => format?.(Number(value)) ?? value}
        />
        <Legend iconType="circle" iconSize={8} itemSorter={null} />
        {children}
      </BarChart>
    </Panel>
  );
}
