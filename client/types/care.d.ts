import type { Written } from './receipts'
import type { Category, Confirmation, Memory, MemoryRef, Page, Paging, Period, Slot } from './records'
import type { Mark, MarkDetails, Occurrence, Weekday } from './reminders'

/** The parts of the care record that are read out of a pet's memories. */
export interface CareRecords {
  /** Current ones first. To change a dose, add a whole prescription with the same `value.name`, and a `date` if it is not from now. */
  medicines(): Promise<Page<Medicine>>
  /** Ends the medicine that a memory is a dose of, by default today. */
  stopMedicine(dose: MemoryRef, options?: Confirmation & { date?: string }): Promise<Written<Memory>>
  /**
   * Marks a medicine's nearest open dose, or logs a further one, given the id of any of its memories. One that is
   * too soon after the last is `confirmation_required`. Give your own `requestId` to make a second tap harmless.
   */
  logDose(memoryId: string, dose?: MarkDetails & { status?: Mark; extra?: boolean; requestId?: string }): Promise<Written<LoggedDose>>
  /** The doses that were given, skipped or taken back, oldest first. */
  doses(query?: Paging & Period): Promise<Page<LoggedDose>>
  /** Weight is the series `weight`, in `kg`. */
  measurements(query?: Period & { name?: string }): Promise<Page<Series>>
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
  /** In place of `dose`, one for each of `times`. */
  doses?: string[]
  perDay?: number
  /** Such as `['08:00', '20:00']`. */
  times?: string[]
  everyDays?: number
  weekdays?: Weekday[]
  asNeeded?: boolean
  /** Between two doses. */
  minHours?: number
  /** The last day of a course. */
  until?: string
  /** A weight may be given as `amount` and `unit` instead. */
  kg?: number
  amount?: number
  unit?: string
  /** If the lab gave the amount as a limit. */
  bound?: '<' | '>'
  /** Of a reading, such as `14:10`. */
  time?: string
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

/** A stop or a change that waits for the owner's word. Until then the doses stay due. */
export interface OpenQuestion {
  question?: string
  /** The pending memory to confirm or delete. */
  questionId?: string
}

export interface Medicine extends Dose, OpenQuestion {
  name: string
  state: 'current' | 'upcoming' | 'over'
  ended?: string
  /** Those that start later, soonest first. */
  next: Dose[]
  /** Newest first. */
  earlier: Dose[]
  reminderId?: string
  /** The last dose given, if that was lately. */
  last?: Occurrence
}

/** A medicine that no reminder asks for, such as one given as needed. */
export interface OnHand extends OpenQuestion {
  petId: string
  memoryId: string
  name: string
  prescription: string
  /** What else it says, such as "with food". */
  directions?: string
  asNeeded?: boolean
  /** The last dose given, if that was within two weeks. */
  last?: Occurrence
  /** Why a dose given now would be too soon. */
  tooSoon?: string
}

/** `due` is null for an extra dose. */
export type LoggedDose = Omit<Occurrence, 'due'> & { due: string | null }

export interface Series {
  name: string
  unit: string
  /** Oldest first. A point is corrected or deleted as its memory; a weight with no `memoryId`, in its day's check-in. */
  points: { date: string; time?: string; bound?: '<' | '>'; amount: number; low?: number; high?: number; memoryId: string }[]
}
