// Command analyzeCheckinTrend reads one pet's week on demand, and every pet's on Mondays.
package main

import "petlore/shared/app"

func main() { app.StartLambda((*app.App).AnalyzeCheckinTrend) }
