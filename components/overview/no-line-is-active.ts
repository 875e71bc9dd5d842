import type { LineList } from '@/lib/api/answers';

/** True if the lines say nothing about what runs. The overview then shows who holds the slots. */
export const noLineIsActive = ({ idle, total }: LineList): boolean => idle === total;
