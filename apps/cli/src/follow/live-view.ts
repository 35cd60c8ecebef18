import { createInterface, type Interface } from 'node:readline';
import type { Judgment, LaneActivity, Loop } from '@ralphd/contracts';
import truncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';
import { oneLine } from '../terminal/layout.ts';
import { colors, print } from '../terminal/output.ts';
import { printableText } from '../terminal/printable.ts';
import { badge, cost, duration, marks, progress, situation } from '../terminal/wording.ts';
import type { LoopView } from './loop-view.ts';

const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 100;
const worthMentioningSilenceMs = 30_000;
const { bold, cyan, dim, inverse, yellow } = colors;

/** An area under the scrolling lines that shows each lane, and takes the answer to the oldest open judgment. */
export class LiveView implements LoopView {
  private readonly area = createLogUpdate(process.stdout);
  private readonly timer = setInterval(() => this.draw(), frameMs);
  private keyboard: Interface | undefined;
  private loop: Loop | null = null;
  private asked: Judgment | undefined;

  /** Without `onAnswer` it leaves the keyboard alone. */
  constructor(onAnswer?: (judgment: Judgment, answer: string) => void) {
    if (!onAnswer) return;
    // It reads all the time, so that keys pressed before a question never answer it.
    this.keyboard = createInterface({ input: process.stdin, terminal: true, historySize: 0 })
      .on('SIGINT', () => process.emit('SIGINT', 'SIGINT'))
      .on('SIGCONT', () => this.keyboard?.resume())
      .on('error', () => this.keyboard?.close())
      .on('close', () => {
        this.keyboard = undefined;
      })
      .on('line', (line) => {
        if (!this.asked || line.trim() === '') return;
        onAnswer(this.asked, line.trim());
        this.asked = undefined;
      });
  }

  print(lines: string[]): void {
    if (lines.length === 0) return;
    this.area.clear();
    print(lines);
    this.draw();
  }

  update(loop: Loop | null, [oldest]: Judgment[]): void {
    this.loop = loop;
    if (loop && oldest?.id !== this.asked?.id) {
      // Half an answer to one question must not go to the next.
      for (const name of ['e', 'u']) this.keyboard?.write(null, { ctrl: true, name });
      this.asked = oldest;
    }
  }

  updateLanes(lanes: LaneActivity[]): void {
    if (this.loop) this.loop = { ...this.loop, lanes };
  }

  close(): void {
    clearInterval(this.timer);
    this.keyboard?.close();
    this.area.clear();
    this.area.done();
  }

  private draw(): void {
    const width = Math.max(20, (process.stdout.columns || 80) - 1);
    const status = this.loop ? statusLines(this.loop, Date.now()) : [`${marks.attention} Waiting for the daemon`];
    const lines = status.map((line) => truncate(line, width));
    if (this.loop && this.asked && this.keyboard) {
      const { line, cursor } = this.keyboard;
      const how = this.asked.options.length > 0 ? "an option's number or your own words" : 'your answer';
      const typed =
        printableText(line.slice(0, cursor)) + inverse(line[cursor] ?? ' ') + printableText(line.slice(cursor + 1));
      lines.push(
        truncate(`${yellow('?')} ${bold(oneLine(this.asked.question))}`, width),
        `  ${dim(`Type ${how}, then Enter:`)} ${typed}`,
      );
    }
    this.area(['', ...lines].join('\n'));
  }
}

function statusLines(loop: Loop, now: number): string[] {
  const spin = cyan(spinner.charAt(Math.floor(now / frameMs) % spinner.length));
  const seconds = (since: number): string => duration(Math.max(1000, Math.floor((now - since) / 1000) * 1000));
  const lanes = loop.lanes.flatMap((lane) => {
    const silence =
      now - lane.lastOutputAt > worthMentioningSilenceMs ? yellow(` silent for ${seconds(lane.lastOutputAt)}`) : '';
    const subject = [lane.role !== 'worker' && lane.role, lane.taskId, lane.title].filter(Boolean).join(' ');
    return [
      `${spin} ${cyan(lane.activity)} ${dim(seconds(lane.startedAt))}${silence}  ${oneLine(subject)}`,
      `  ${dim(oneLine(lane.preview))}`,
    ];
  });
  const totals = [
    badge(loop.state),
    progress(loop),
    `iteration ${loop.iterations} of ${loop.limits.maxIterations}`,
    seconds(loop.createdAt),
    `cost ${cost(loop)}`,
  ];
  return [...lanes, totals.join(dim(' · ')), ...(loop.reason ? [`  ${oneLine(situation(loop))}`] : [])];
}
