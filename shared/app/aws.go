package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"petlore/shared/api"
	"petlore/shared/store"
	"petlore/shared/store/dynamo"
)

const (
	secretsTimeout = 8 * time.Second // Lambda allows ten for starting
	invokeTimeout  = 2 * time.Second
)

// OpenAWS returns an app on the tables and functions of the stack that
// STACK_NAME names. Under sam local it uses the tables alone.
func OpenAWS(ctx context.Context, vars map[string]string) (*App, error) {
	cfg, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, fmt.Errorf("AWS configuration: %w", err)
	}
	local := vars["AWS_SAM_LOCAL"] == "true"
	if from := vars["SECRETS_PATH"]; from != "" && !local {
		if vars, err = withSecrets(ctx, ssm.NewFromConfig(cfg), from, vars); err != nil {
			return nil, err
		}
	}
	s, err := ParseSettings(vars)
	if err != nil {
		return nil, err
	}
	if s.Stack == "" {
		return nil, errors.New("settings: STACK_NAME is not set")
	}
	prefix := s.Stack + "-"
	opts := Options{Driver: dynamo.New(dynamodb.NewFromConfig(cfg), prefix)}
	if !local {
		opts.Invoke = invoker(lambda.NewFromConfig(cfg), prefix)
	}
	return New(s, opts)
}

// withSecrets fills the variables that are empty from the parameters of the
// same names under a path. One page holds all the secrets there are.
func withSecrets(ctx context.Context, client *ssm.Client, from string, vars map[string]string) (map[string]string, error) {
	ctx, cancel := context.WithTimeout(ctx, secretsTimeout)
	defer cancel()
	vars = maps.Clone(vars)
	pages := ssm.NewGetParametersByPathPaginator(client, &ssm.GetParametersByPathInput{Path: &from, WithDecryption: aws.Bool(true)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("read the secrets under %s: %w", from, err)
		}
		for _, p := range page.Parameters {
			if name := path.Base(aws.ToString(p.Name)); vars[name] == "" {
				vars[name] = aws.ToString(p.Value)
			}
		}
	}
	return vars, nil
}

// invoker dispatches jobs by asynchronous invocation.
func invoker(client *lambda.Client, prefix string) func(context.Context, string, store.Job) error {
	return func(ctx context.Context, function string, job store.Job) error {
		ctx, cancel := context.WithTimeout(ctx, invokeTimeout)
		defer cancel()
		payload, err := json.Marshal(api.JobEvent{Job: &job})
		if err != nil {
			return err
		}
		_, err = client.Invoke(ctx, &lambda.InvokeInput{
			FunctionName: aws.String(prefix + function), InvocationType: types.InvocationTypeEvent, Payload: payload,
		})
		return err
	}
}
