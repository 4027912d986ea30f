// Command sendSubscribeMessage pushes an owner's notifications through WeChat.
package main

import "petlore/shared/app"

func main() { app.StartLambda((*app.App).SendSubscribeMessage) }
