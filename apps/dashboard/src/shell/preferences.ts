import useLocalStorageState from 'use-local-storage-state';

export interface Preferences {
  theme: 'system' | 'light' | 'dark';
  notifications: boolean;
  sound: boolean;
}

const defaultValue: Preferences = { theme: 'system', notifications: false, sound: false };

export function usePreferences(): [Preferences, (change: Partial<Preferences>) => void] {
  const [preferences, set] = useLocalStorageState('ralphd.preferences', { defaultValue });
  return [preferences, (change) => set((current) => ({ ...current, ...change }))];
}
