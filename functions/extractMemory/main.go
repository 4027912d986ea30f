// Command extractMemory turns a conversation into remembered facts.
package main

import "petlore/shared/app"

func main() { app.StartLambda((*app.App).ExtractMemory) }
