import { type Client, type Connection, createClient } from '@ralphd/client';

/** Origin-scoped storage, not a cookie: a cookie ignores ports, and would reach an agent's dev server. */
export const tokenKey = 'ralphd.token';

/** Read at each use, since the pages are rendered ahead of time, where there is no window. */
export const connection: Connection = {
  get url() {
    return location.origin;
  },
  get token() {
    return localStorage.getItem(tokenKey) ?? '';
  },
};

export const client: Client = createClient(connection);
