import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';

const words = (text: string): string[] => text.trim().split(/\s+/);

const general =
  words(`LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE LC_MESSAGES LC_NUMERIC LC_TIME TZ TERM COLORTERM NO_COLOR
  USER LOGNAME npm_config_registry NPM_CONFIG_REGISTRY YARN_REGISTRY YARN_NPM_REGISTRY_SERVER BUN_CONFIG_REGISTRY
  COREPACK_NPM_REGISTRY PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX GOPROXY GOSUMDB GOPRIVATE`);

export const certificateVariables = words(`SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS CURL_CA_BUNDLE GIT_SSL_CAINFO
  REQUESTS_CA_BUNDLE PIP_CERT CARGO_HTTP_CAINFO DENO_CERT AWS_CA_BUNDLE NIX_SSL_CERT_FILE HTTPLIB2_CA_CERTS
  GRPC_DEFAULT_SSL_ROOTS_FILE_PATH CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE`);

/** Each names a folder that holds a toolchain and no login. */
export const toolchainVariables = words(`RUSTUP_HOME PYENV_ROOT RBENV_ROOT VOLTA_HOME FNM_DIR PNPM_HOME ASDF_DIR
  ASDF_DATA_DIR MISE_DATA_DIR GOROOT JAVA_HOME DOTNET_ROOT PLAYWRIGHT_BROWSERS_PATH`);

const machine = words(`PATH SHELL XDG_CONFIG_HOME XDG_DATA_HOME NVM_DIR BUN_INSTALL CARGO_HOME GOPATH RUSTUP_TOOLCHAIN
  PYENV_VERSION PIP_FIND_LINKS DEVELOPER_DIR SDKROOT`);

const proxies = words('HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy');

const cacheFolders = {
  XDG_CACHE_HOME: 'xdg',
  XDG_STATE_HOME: 'state',
  npm_config_cache: 'npm',
  npm_package_config_node_gyp_devdir: 'node-gyp',
  COREPACK_HOME: 'corepack',
  PNPM_HOME: 'pnpm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-global',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
};

export function homeOf(userEnv: Environment): string {
  return userEnv.HOME || homedir();
}

export function pick(env: Environment, names: string[]): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => names.includes(name)));
}

export function holdsLogin(text: string): boolean {
  return /:\/\/[^/\s]*@/.test(text);
}

/** The user's variables that mean the same on any machine. */
export function portableEnvironment(userEnv: Environment): Environment {
  return Object.fromEntries(Object.entries(pick(userEnv, general)).filter(([, value]) => !holdsLogin(value)));
}

/** The user's variables for a process that sees this machine's programs. */
export function machineEnvironment(userEnv: Environment): Environment {
  return {
    ...portableEnvironment(userEnv),
    ...pick(userEnv, [...machine, ...certificateVariables, ...toolchainVariables]),
    HOME: homeOf(userEnv),
  };
}

export function cacheEnvironment(cache: string): Environment {
  return Object.fromEntries(Object.entries(cacheFolders).map(([name, folder]) => [name, join(cache, folder)]));
}

/** The user's own proxy, for whatever reaches the network directly. */
export function userProxyEnvironment(userEnv: Environment): Environment {
  return pick(userEnv, proxies);
}

/** Sends all but loopback traffic to the proxy that holds the allow-list. */
export function proxyEnvironment(url: string): Environment {
  const value = (name: string): string => (/^no_/i.test(name) ? 'localhost,127.0.0.1,::1' : url);
  return { ...Object.fromEntries(proxies.map((name) => [name, value(name)])), NODE_USE_ENV_PROXY: '1' };
}

/** `NAME=value` words, as `env` takes them. */
export function assignments(env: Environment): string[] {
  return Object.entries(env).map(([name, value]) => `${name}=${value}`);
}
