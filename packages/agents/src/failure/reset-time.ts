import { strict as chrono } from 'chrono-node/en';
import { DateTime, Duration, Info, type Zone } from 'luxon';

/** A time this recently past was just missed: it doesn't mean tomorrow, or next year. */
const justMissed = { hours: 1 };

/** The moment at which a limit message says that the limit resets. A time with no zone is local. */
export function readResetTime(message: string, now: number): number | undefined {
  const epochSeconds = /limit reached\|(\d{10})\b/i.exec(message)?.[1];
  if (epochSeconds) return Number(epochSeconds) * 1000;

  const wait = /(?:resets?|try again|retry) (?:after|in) (\d.{0,60})/i.exec(message)?.[1];
  if (wait) return afterWait(wait, now);

  const moment = /(?:resets?(?: at| on)?|try again at) ([^·∙\n]{1,80})/i.exec(message)?.[1];
  return moment ? atMoment(moment, now) : undefined;
}

/** `21h34m10s`, `3 hours` or `2 days 4 hours`. */
function afterWait(text: string, now: number): number | undefined {
  const wait = /^(?:[\d.]+ ?[a-z]+(?:,? (?:and )?)?)+/i.exec(text)?.[0] ?? '';
  const amount = (unit: string): number => Number(new RegExp(`(\\d+(?:\\.\\d+)?) ?${unit}`, 'i').exec(wait)?.[1] ?? 0);
  const milliseconds = Duration.fromObject({
    days: amount('d'),
    hours: amount('h'),
    minutes: amount('m(?!s|o|il)'),
    seconds: amount('s'),
  }).toMillis();
  return milliseconds > 0 ? now + Math.ceil(milliseconds) : undefined;
}

/** `9am (America/Chicago)`, `Aug 21 at 3pm (UTC)`, `Feb 3rd, 2026 3:05 PM` or `10:57 PM GMT-3`. */
function atMoment(text: string, now: number): number | undefined {
  const today = DateTime.fromMillis(now, { zone: zoneOf(text) });
  const found = chrono.parse(text.replace(/\(.*|(?:GMT|UTC).*/, ''), {
    instant: new Date(now),
    timezone: today.offset,
  })[0];
  if (!found) return undefined;
  const stated = (unit: 'year' | 'month' | 'day' | 'hour' | 'minute'): number | undefined =>
    found.start.isCertain(unit) ? (found.start.get(unit) ?? undefined) : undefined;
  const [year, month, day] = [stated('year'), stated('month'), stated('day')];
  const moment = today.startOf('day').set({ year, month, day, hour: stated('hour'), minute: stated('minute') });
  if (year !== undefined) return moment.toMillis();

  // The first such time that isn't long past. A stated day may be stale for longer than a stated hour.
  const [period, earliest] = day ? ['years', today.minus({ months: 6 })] : ['days', today.minus(justMissed)];
  return [-1, 0, 1]
    .map((periods) => moment.plus({ [period]: periods }))
    .find((candidate) => candidate >= earliest)
    ?.toMillis();
}

function zoneOf(text: string): Zone {
  const name = /\(([\w/+-]+)\)/.exec(text)?.[1] ?? /(?:GMT|UTC)(?:[+-][\d:]*\d)?/.exec(text)?.[0].replace('GMT', 'UTC');
  const zone = Info.normalizeZone(name);
  return zone.isValid ? zone : Info.normalizeZone();
}
