// Never run: tsc checks that the typings allow these uses and refuse the marked ones.

import cloud = require('petlore-client')

export async function promised(): Promise<string> {
  const response = await cloud.callFunction({ name: 'askVet', data: { message: '能吃鸡肉吗？' } })
  const asInCloudDev: ICloud.CallFunctionResult = response
  return asInCloudDev.errMsg + response.result.reply
}

export function calledBack(show: (text: string) => void, failInCloudDev: ICloud.CallFunctionParam['fail']): void {
  const returned = cloud.callFunction({
    name: 'summarizeHistory',
    data: { messages: [{ role: 'user', content: '你好' }] },
    success: ({ result }) => show(result.summary),
    fail: failInCloudDev,
  })
  // @ts-expect-error: there is no promise beside a callback
  returned.then(show)
}

export function mistaken(): void {
  // @ts-expect-error: the field is message
  cloud.callFunction({ name: 'askVet', data: { question: '能吃鸡肉吗？' } })
  // @ts-expect-error: only the advisors stream
  cloud.streamFunction({ name: 'extractMemory', data: { message: '你好' } })
  // @ts-expect-error: undo needs the version
  cloud.me.undoMemory({ id: 'a' })
}
