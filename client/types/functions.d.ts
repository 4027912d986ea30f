import type { Alert, Memory, Origin, Slot } from './records'
import type { Receipt } from './receipts'
import type { Reminder } from './reminders'

/** The payload and result of each function. Add your own by declaration merging. */
export interface Functions {
  login: { data: object; result: Session }
  askVet: { data: Question; result: Answer }
  askTrainer: { data: Question; result: Answer }
  extractMemory: {
    data: { petId?: string; conversationId?: string; messages?: Message[]; origin?: Origin }
    result: Extraction
  }
  summarizeHistory: {
    data: { messages: Message[]; summary?: string }
    result: { summary: string; degraded: boolean }
  }
  transcribe: {
    /** A `data:` URL, from readSpeech or readPhoto. */
    data: { audio: string } | { image: string }
    /** `text` is empty if there were no words. `cut`: there was more than fits in a message. */
    result: { text: string; cut: boolean }
  }
  analyzeCheckinTrend: {
    data: { petId?: string }
    result: { checkins: number; average: number | null; alerts: Alert[] }
  }
  sendSubscribeMessage: {
    data: { content: string; templateId?: string; petId?: string; page?: string; requestId?: string }
    result: { id: string; status: Delivery; reason: string }
  }
}

export type Delivery = 'sent' | 'inbox_only' | 'queued' | 'failed' | 'unknown'

export interface Session {
  token: string
  expiresAt: string
  consent: boolean
}

export interface Message {
  role: 'user' | 'assistant' | 'system'
  content: string
  /** RFC 3339, a date, or Unix milliseconds. */
  time?: string | number
  /** Marks a placeholder, which is dropped. */
  loading?: boolean
}

export interface Question {
  message: string
  /** Up to three `data:` URLs, from readPhoto. They are never stored. */
  images?: string[]
  petId?: string
  conversationId?: string
  /** Your own name for a new conversation. Questions that share it stay together before you know the id. */
  conversationKey?: string
  history?: Message[]
  /** Made for you if absent. Give your own to make a "try again" button replace the turn. */
  requestId?: string
  /** With the `requestId` of an attempt that you gave up on, takes over from it at once. */
  again?: boolean
}

export interface Urgent {
  reason: string
  advice: string
}

export interface FollowUp {
  slot: Slot
  question: string
  petId?: string
}

/** `soon` means a vet within a day or two. */
export type Urgency = 'emergency' | 'soon' | 'routine'

export interface UsedMemory {
  id: string
  layer: Layer
  content: string
  /** Set if it is not the conversation's pet. */
  petName?: string
  /** An `outdated` one was shown as what held before, and a `pending` one as unconfirmed. */
  status?: Memory['status']
}

export interface Answer {
  /** Complete by itself: urgent advice opens it and the follow-up question ends it. */
  reply: string
  /** Null without consent. */
  conversationId: string | null
  /** Its number in the conversation, if it was stored. */
  turn?: number
  urgent: Urgent | null
  /** In place of `urgent`, a warning that the model doubted. A line about it ends `reply`, so it needs no card. */
  caution: Urgent | null
  /** The model's verdict, if one gave it. */
  urgency: Urgency | null
  memories: UsedMemory[]
  followUp: FollowUp | null
  remembering: boolean
  /** Learned from this conversation since its last reply. */
  remembered: Memory[]
  /** Those set from this conversation since its last reply. */
  reminders: Reminder[]
  /** What the message did to the record. The text of one that is not `done` is in `reply` too. */
  receipts: Receipt[]
  /** No model wrote the reply. */
  degraded: boolean
  /** The model looked at the question's `images`. If it had some and did not, the reply says so. */
  imagesSeen: boolean
  aiGenerated: boolean
  usage: { promptTokens: number; completionTokens: number }
}

export type Layer = 'core' | 'recent' | 'history' | 'owner'

export interface Extraction {
  status: 'done' | 'queued'
  hasNewInfo: boolean
  /** Those that the owner asked for, which are now set. */
  reminders: Reminder[]
  receipts: Receipt[]
  changes: { action: string; memory: Memory }[]
  skipped: { content: string; reason: string }[]
}
