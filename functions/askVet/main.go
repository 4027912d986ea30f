// Command askVet answers a health question with the pet's memory in view.
package main

import (
	"petlore/shared/app"
	"petlore/shared/chat"
)

func main() { app.StartLambda((*app.App).AskVet, chat.Prepare) }
