// Free of Zod, so that the command line can check its flags without loading it.

export const maxTextLength = 2_000_000;

export const durationPattern = /^(?!0*\.?0*[a-z])\d+(\.\d+)?(ms|s|m|h|d|w)$/;
export const durationHint = 'must be a length of time with a unit, such as 90s, 20m, 8h or 30d';
