/** The `host` or `host:port` of a web address, as the allow-list takes it. Null for anything else. */
export function webHost(address: string): string | null {
  const url = URL.parse(address.replace(/^sparse\+/, ''));
  // The URL parser accepts `*` in a host, which the allow-list would read as a wildcard.
  return url && /^https?:$/.test(url.protocol) && /^[\w.:[\]-]+$/.test(url.host) ? url.host : null;
}

export function webHosts(addresses: string[]): string[] {
  return [...new Set(addresses.flatMap((address) => webHost(address) ?? []))];
}

export function addressesIn(text: string): string[] {
  return text.match(/\b(https?|file):\/\/[^\s"'<>,|)]+/g) ?? [];
}

export function withoutLogin(text: string): string {
  return text.replace(/:\/\/[^/\s]*@/g, '://');
}
