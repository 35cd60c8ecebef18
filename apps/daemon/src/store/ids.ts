import { customAlphabet } from 'nanoid';

/** Short enough to type, and safe in a path, a ref and a container's name. */
export const newId: () => string = customAlphabet('23456789abcdefghjkmnpqrstuvwxyz', 8);
