import { addressesIn } from '../host/addresses.ts';
import { ask, type RegistrySource } from './registry-source.ts';

const variables = ['GOPROXY', 'GOSUMDB', 'GOPRIVATE', 'GONOPROXY', 'GONOSUMDB'];

export const goRegistries: RegistrySource = {
  markers: ['go.mod'],
  async ask(env) {
    const values = (await ask(env, 'go', 'env', ...variables)).split('\n');
    const [proxies = '', checksums = ''] = values;
    // GOSUMDB is `off`, or a host with an optional `+key` and an optional address.
    const checksumHost = /^[\w-]+\.[\w.-]+/.exec(checksums)?.[0];
    return {
      addresses: addressesIn(`${proxies} ${checksums} ${checksumHost ? `https://${checksumHost}` : ''}`),
      env: Object.fromEntries(variables.map((name, index) => [name, values[index]])),
    };
  },
};
