import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  schema: './apps/daemon/src/store/schema.ts',
  out: './drizzle',
  casing: 'snake_case',
});
