// Command summarizeHistory folds old messages into a running summary.
package main

import "petlore/shared/app"

func main() { app.StartLambda((*app.App).SummarizeHistory) }
