import { useEffect, useState } from 'react';

const seenKey = 'ralphd.seenAt';
const visitKey = 'ralphd.lastVisit';
/** Coming back sooner than this is the same visit, so a reload doesn't empty the list. */
const visitGapMs = 30 * 60_000;

/** Notes that the page is seen now, and returns when the visit before this one ended. */
function visit(): number {
  const seenAt = Number(localStorage.getItem(seenKey));
  if (Date.now() - seenAt > visitGapMs) localStorage.setItem(visitKey, String(seenAt));
  localStorage.setItem(seenKey, String(Date.now()));
  return Number(localStorage.getItem(visitKey));
}

/** Zero on a first visit. */
export function useLastVisit(): number {
  const [lastVisit, setLastVisit] = useState(visit);
  useEffect(() => {
    const onChange = (): void => {
      if (document.hidden) localStorage.setItem(seenKey, String(Date.now()));
      else setLastVisit(visit());
    };
    document.addEventListener('visibilitychange', onChange);
    return () => document.removeEventListener('visibilitychange', onChange);
  }, []);
  return lastVisit;
}
