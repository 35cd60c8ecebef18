export interface Message {
  title: string;
  /** It may hold an agent's words, so every channel must keep it as plain text. */
  text: string;
  /** The exact place in the dashboard. It never holds the token. */
  url: string;
}

export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
