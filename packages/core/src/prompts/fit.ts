/** A text that ralphd carries from one iteration to the next. */
export interface Carried {
  title: string;
  text: string;
  /** Its claim on the room, against the others'. */
  weight: number;
  /** A list loses whole lines, since half an answer could say the opposite. */
  isList?: boolean;
}

const mark = '…';
const encoder = new TextEncoder();

export function bytesOf(text: string): number {
  return encoder.encode(text).length;
}

/** Cuts the texts to `room` bytes in all. Short ones stay whole, and the long ones share what that leaves. */
export function fit(pieces: Carried[], room: number): Map<string, string> {
  const need = ({ text, weight }: Carried): number => bytesOf(text) / weight;
  const fitted = new Map<string, string>();
  let left = room;
  let weights = pieces.reduce((sum, { weight }) => sum + weight, 0);
  for (const piece of pieces.toSorted((a, b) => need(a) - need(b))) {
    const text = cut(piece, Math.floor((left * piece.weight) / weights));
    fitted.set(piece.title, text);
    left -= bytesOf(text);
    weights -= piece.weight;
  }
  return fitted;
}

function cut({ text, isList }: Carried, bytes: number): string {
  if (bytesOf(text) <= bytes) return text;
  const { read } = encoder.encodeInto(text, new Uint8Array(Math.max(bytes - bytesOf(mark), 0)));
  const start = text.slice(0, read);
  return (isList ? start.slice(0, start.lastIndexOf('\n') + 1) : start) + mark;
}
