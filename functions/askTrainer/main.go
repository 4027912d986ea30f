// Command askTrainer answers a question about behaviour with the pet's memory in view.
package main

import (
	"petlore/shared/app"
	"petlore/shared/chat"
)

func main() { app.StartLambda((*app.App).AskTrainer, chat.Prepare) }
