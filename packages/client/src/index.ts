export { type Client, type Connection, createClient, PreflightError } from './http-client.ts';
export { type LiveConnection, type LiveListeners, openLiveConnection } from './live-connection.ts';
