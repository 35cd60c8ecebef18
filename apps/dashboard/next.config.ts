import type { NextConfig } from 'next';

const config: NextConfig = {
  output: 'export',
  // `npm run typecheck` covers the dashboard, so an install need not pay for it.
  typescript: { ignoreBuildErrors: true },
  experimental: { optimizePackageImports: ['radix-ui'] },
};

export default config;
