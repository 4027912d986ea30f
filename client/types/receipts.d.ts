import type { Urgent } from './functions'

/** What came of one operation on a record. */
export interface Receipt {
  /** Absent if it is about the owner. */
  petId?: string
  kind: string
  /** Only a chat's can be other than `done`, or `asks` of a memory that is now pending. */
  status: 'done' | 'asks' | 'refused' | 'waiting'
  /** A sentence to show, in the owner's language. */
  text: string
  /** For `cloud.me.undo`; absent if nothing changed. */
  undo?: string
  /** The pending memory that it asks about: confirm or delete that. */
  memoryId?: string
  /** The open dose that it offers to mark. */
  dose?: OpenDose
  /** Of a doubled dose, or a reading past its limit, that was told in chat. */
  urgent?: Urgent
  /** On a stored turn: it has been taken back since. */
  undone?: boolean
  /** On a stored turn: its pending memory has been accepted or turned down since. */
  answered?: boolean
}

export interface OpenDose {
  reminderId?: string
  memoryId: string
  due: string
  version: number
}

/** The result of a write. `urgent` is for a reading of today that is past its limit. */
export type Written<T> = T & { receipt: Receipt; urgent?: Urgent }
