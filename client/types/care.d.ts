import type { Category, Confirmation, Memory, MemoryRef, Page, Slot } from './records'

/** The parts of the care record that are read out of a pet's memories. */
export interface CareRecords {
  /** Current ones first. To change a dose, add a memory with the same `value.name`. */
  medicines(): Promise<Page<Medicine>>
  /** Ends the medicine that a memory is a dose of, by default today. Undoing the memory returned resumes it. */
  stopMedicine(dose: MemoryRef, options?: Confirmation & { date?: string }): Promise<Memory>
  /** Weight is the series `weight`, in `kg`. */
  measurements(query?: { name?: string; from?: string; to?: string }): Promise<Page<Series>>
}

/** Each slot uses some of these parts, as `cloud.slots()` says. */
export interface SlotValue {
  /** Of an allergen, condition, medicine, vaccine or measurement. */
  name?: string
  /** "No allergies", "not spayed", "never vaccinated". */
  none?: boolean
  /** This one medicine, allergy or condition is over. */
  stopped?: boolean
  kind?: string
  date?: string
  /** When the next is due, if that was stated. */
  due?: string
  dose?: string
  perDay?: number
  /** Such as `['08:00', '20:00']`. */
  times?: string[]
  everyDays?: number
  /** The last day of a course. */
  until?: string
  /** A weight may be given as `amount` and `unit` instead. */
  kg?: number
  amount?: number
  unit?: string
  /** The normal range on the owner's own report. */
  low?: number
  high?: number
}

/** What a form needs to know to ask for a memory of one slot. */
export interface SlotForm {
  slot: Slot
  label: string
  category: Category
  parts: (keyof SlotValue)[]
  kinds: string[]
  /** Petlore words it from the value, so it needs no `content`. */
  worded: boolean
}

export interface Dose {
  /** How much and when, in the owner's language. */
  prescription: string
  memory: Memory
}

export interface Medicine extends Dose {
  name: string
  /** Paused while a stop waits for the owner's word. */
  state: 'current' | 'paused' | 'over'
  ended?: string
  /** Newest first. */
  earlier: Dose[]
}

export interface Series {
  name: string
  unit: string
  /** Oldest first. A point is corrected or deleted as its memory; a weight with no `memoryId`, in its day's check-in. */
  points: { date: string; amount: number; low?: number; high?: number; memoryId: string }[]
}
