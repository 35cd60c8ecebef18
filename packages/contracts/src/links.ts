/** The dashboard's addresses that notifications and the terminal point to. */
export const links = {
  signIn: (token: string): string => `/#token=${token}`,
  loop: (loopId: string): string => `/loop?id=${loopId}`,
  plan: (loopId: string): string => `/plan?id=${loopId}`,
  iteration: (iterationId: number): string => `/iteration?id=${iterationId}`,
  judgment: (judgmentId: number): string => `/?judgment=${judgmentId}`,
};
