import { links, type StateEvent } from '@ralphd/contracts';
import type { Preferences } from './preferences.ts';

/** A night's events arrive at once when a laptop wakes. */
const mostAtOnce = 3;

export function notify(events: StateEvent[], preferences: Preferences): void {
  const urgent = events.filter((event) => event.level === 'attention').slice(-mostAtOnce);
  if (urgent.length > 0 && preferences.sound) chime();
  if (!preferences.notifications) return;
  for (const { seq, text, loopId } of urgent) {
    // The tag makes several open tabs raise one notification.
    new Notification('ralphd', { body: text, tag: `ralphd-${seq}` }).onclick = () => {
      window.focus();
      location.assign(loopId ? links.loop(loopId) : '/');
    };
  }
}

export async function askToNotify(): Promise<boolean> {
  return 'Notification' in window && (await Notification.requestPermission()) === 'granted';
}

export function chime(): void {
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  tone.frequency.setValueAtTime(880, 0.12);
  volume.gain.exponentialRampToValueAtTime(0.001, 0.6);
  tone.connect(volume).connect(audio.destination);
  tone.onended = () => void audio.close();
  tone.start();
  tone.stop(0.6);
}
