AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Petlore, a pet advisor that remembers

# docs/deploy.md explains the parameters. The code finds a table or a function
# as <stack>-<name>, so those names are part of the contract.

Parameters:
  LlmBaseUrl: {Type: String, Default: "", Description: An OpenAI-compatible endpoint; empty for no model}
  LlmModel: {Type: String, Default: ""}
  LlmExtraBody:
    Type: String
    Default: ""
    Description: A JSON object merged into each request
    AllowedPattern: ^\s*(\{\s*("[\s\S]+)?\}\s*)?$
    ConstraintDescription: must be a JSON object; in parameter_overrides, put it in single quotes, as docs/deploy.md shows
  FallbackBaseUrl: {Type: String, Default: "", Description: "A second provider, for when the first fails; empty for none"}
  FallbackModel: {Type: String, Default: ""}
  FallbackExtraBody:
    Type: String
    Default: ""
    Description: LlmExtraBody for the second provider
    AllowedPattern: ^\s*(\{\s*("[\s\S]+)?\}\s*)?$
    ConstraintDescription: must be a JSON object; in parameter_overrides, put it in single quotes, as docs/deploy.md shows
  ExtractModel: {Type: String, Default: "", Description: 'Another model of the same endpoint to extract memory, or "rules"'}
  MemoryTokens: {Type: Number, Default: 1000, MinValue: 500, MaxValue: 20000, Description: The size of a pet's memory in the prompt}
  LlmTools: {Type: String, Default: "false", AllowedValues: ["true", "false"]}
  LlmVerdict: {Type: String, Default: "true", AllowedValues: ["true", "false"]}
  LlmVision: {Type: String, Default: "false", AllowedValues: ["true", "false"], Description: Whether the model reads photos}
  SpeechBaseUrl: {Type: String, Default: "", Description: An OpenAI-compatible transcription endpoint; empty for no speech}
  SpeechModel: {Type: String, Default: ""}
  EmbedBaseUrl: {Type: String, Default: "", Description: Empty for no embeddings}
  EmbedModel: {Type: String, Default: ""}
  WeChatAppId: {Type: String, Default: "", Description: Empty for no WeChat}
  WeChatTemplateId: {Type: String, Default: ""}
  WeChatTemplateFields: {Type: String, Default: "", Description: "Such as pet=thing1,content=thing2,time=time3; empty to read them from the template"}
  WeChatPage: {Type: String, Default: "", Description: The page that a tap on an alert opens}
  WeChatState: {Type: String, Default: formal, AllowedValues: [developer, trial, formal], Description: The version that the tap opens}
  WeChatVerifyFile:
    Type: String
    Default: ""
    Description: The file by which WeChat verifies a web-view's domain
    AllowedPattern: ^([\w-]+\.txt=\S+)?$
    ConstraintDescription: must be the file's name, = and its content, such as Ab3dEf.txt=0a1b2c
  WeChatModeration: {Type: String, Default: "false", AllowedValues: ["true", "false"]}
  PersonaVet: {Type: String, Default: "", MaxLength: 300, Description: The vet advisor's name and voice; a longer one goes in SSM}
  PersonaTrainer: {Type: String, Default: "", MaxLength: 300}
  CorsOrigins:
    Type: String
    Default: ""
    Description: Origins that may call the API from a browser
    AllowedPattern: ^((\*|[\w+.-]+://[^/,\s]+/?)[,\s]*)*$
    ConstraintDescription: must be origins such as https://app.example.com, with commas between them
  DailyModelLimit: {Type: Number, Default: 200, MinValue: 0, Description: Model calls an owner a day}
  SecretsPath:
    Type: String
    Default: ""
    Description: The path of the secrets in SSM Parameter Store; empty for /<stack>
    AllowedPattern: ^(/[\w.-]+)*$
    ConstraintDescription: must be empty or a path such as /petlore/prod, with no slash at the end

  Streaming: {Type: String, Default: auto, AllowedValues: [auto, "true", "false"], Description: Whether replies stream; auto is true outside the China regions}
  RequestsPerSecond: {Type: Number, Default: 50, MinValue: 1, Description: The gateway's limit on each route}
  RequestBurst: {Type: Number, Default: 100, MinValue: 1}
  BackgroundConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The most instances of extractMemory, and of summarizeHistory; 0 for no cap
  LogRetentionDays: {Type: Number, Default: 30, AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365]}
  AlarmEmail: {Type: String, Default: ""}
  MemoryAlarms: {Type: String, Default: "false", AllowedValues: ["true", "false"], Description: Alarms on the health of memory}
  DomainName: {Type: String, Default: "", Description: Such as pets.example.com; empty for none}
  CertificateArn: {Type: String, Default: "", Description: An ACM certificate for DomainName in this region}

Rules:
  DomainNeedsCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - {Assert: !Not [!Equals [!Ref CertificateArn, ""]], AssertDescription: DomainName needs CertificateArn}
  ModelNeedsName:
    RuleCondition: !Not [!Equals [!Ref LlmBaseUrl, ""]]
    Assertions:
      - {Assert: !Not [!Equals [!Ref LlmModel, ""]], AssertDescription: LlmBaseUrl needs LlmModel}
  FallbackNeedsNames:
    RuleCondition: !Not [!Equals [!Ref FallbackBaseUrl, ""]]
    Assertions:
      - {Assert: !Not [!Equals [!Ref FallbackModel, ""]], AssertDescription: FallbackBaseUrl needs FallbackModel}
      - {Assert: !Not [!Equals [!Ref LlmModel, ""]], AssertDescription: FallbackBaseUrl needs LlmModel}

Conditions:
  InChina: !Equals [!Ref AWS::Partition, aws-cn]
  Streams: !Or [!Equals [!Ref Streaming, "true"], !And [!Equals [!Ref Streaming, auto], !Not [!Condition InChina]]]
  HasModel: !Not [!Equals [!Ref LlmModel, ""]]
  HasSecretsPath: !Not [!Equals [!Ref SecretsPath, ""]]
  HasCap: !Not [!Equals [!Ref BackgroundConcurrency, "0"]]
  HasModeration: !Equals [!Ref WeChatModeration, "true"]
  HasEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasMemoryAlarms: !Equals [!Ref MemoryAlarms, "true"]
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]

Globals:
  Function:
    Architectures: [arm64] # or [x86_64]; the Makefile compiles for what this line says
    Runtime: provided.al2023
    Handler: bootstrap
    MemorySize: 256
    Timeout: 30
    Tracing: !If [InChina, PassThrough, Active] # Lambda has no X-Ray there
    # The lines are JSON already. Lambda's own JSON format would filter them by
    # level, and metrics are lines below INFO.
    LoggingConfig: {LogGroup: !Ref Logs, LogFormat: Text}
    Environment:
      Variables:
        STACK_NAME: !Ref AWS::StackName
        SECRETS_PATH: !Ref SecretsPath
        LLM_BASE_URL: !Ref LlmBaseUrl
        LLM_MODEL: !Ref LlmModel
        LLM_EXTRA_BODY: !Ref LlmExtraBody
        FALLBACK_BASE_URL: !Ref FallbackBaseUrl
        FALLBACK_MODEL: !Ref FallbackModel
        FALLBACK_EXTRA_BODY: !Ref FallbackExtraBody
        EXTRACT_MODEL: !Ref ExtractModel
        MEMORY_TOKENS: !Ref MemoryTokens
        LLM_TOOLS: !Ref LlmTools
        LLM_VERDICT: !Ref LlmVerdict
        LLM_VISION: !Ref LlmVision
        SPEECH_BASE_URL: !Ref SpeechBaseUrl
        SPEECH_MODEL: !Ref SpeechModel
        EMBED_BASE_URL: !Ref EmbedBaseUrl
        EMBED_MODEL: !Ref EmbedModel
        WECHAT_APP_ID: !Ref WeChatAppId
        WECHAT_TEMPLATE_ID: !Ref WeChatTemplateId
        WECHAT_TEMPLATE_FIELDS: !Ref WeChatTemplateFields
        WECHAT_PAGE: !Ref WeChatPage
        WECHAT_STATE: !Ref WeChatState
        WECHAT_VERIFY_FILE: !Ref WeChatVerifyFile
        WECHAT_MODERATION: !Ref WeChatModeration
        PERSONA_VET: !Ref PersonaVet
        PERSONA_TRAINER: !Ref PersonaTrainer
        CORS_ORIGINS: !Ref CorsOrigins
        DAILY_MODEL_LIMIT: !Ref DailyModelLimit
        # Declared so that sam local --env-vars can set them. On AWS, an empty
        # variable is filled from the parameter of its name under SECRETS_PATH.
        TOKEN_SECRET: ""
        IDENTITY_KEY: ""
        LLM_API_KEY: ""
        FALLBACK_API_KEY: ""
        EMBED_API_KEY: ""
        SPEECH_API_KEY: ""
        WECHAT_APP_SECRET: ""
        WECHAT_BASE_URL: ""
        ANSWER_TIMEOUT: ""
        AWS_ENDPOINT_URL_DYNAMODB: ""
        AWS_ENDPOINT_URL_LAMBDA: ""
        AWS_ENDPOINT_URL_SSM: ""

Resources:
  # Functions. Each is built by the Makefile at the root.
  #
  # A failed job is retried by the sweep, not by Lambda. No job invokes itself
  # and every sweep starts a new chain, so recursion detection stays on.

  AskVet:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-askVet
      CodeUri: functions/askVet
      Timeout: 110 # a stream may take 100
      Policies:
        - !Ref Start
        - !Ref UseQuota
        - !Ref UseMemory
        - !Ref UseConversations
        - !Ref UseJobs
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Checkins.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-extractMemory
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-summarizeHistory
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/askVet}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/askVet}}

  AskTrainer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-askTrainer
      CodeUri: functions/askTrainer
      Timeout: 110
      Policies:
        - !Ref Start
        - !Ref UseQuota
        - !Ref UseMemory
        - !Ref UseConversations
        - !Ref UseJobs
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Checkins.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-extractMemory
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-summarizeHistory
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/askTrainer}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/askTrainer}}

  ExtractMemory:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-extractMemory
      CodeUri: functions/extractMemory
      Timeout: 250 # a job may take 240
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      ReservedConcurrentExecutions: !If [HasCap, !Ref BackgroundConcurrency, !Ref AWS::NoValue]
      Policies:
        - !Ref Start
        - !Ref UseQuota
        - !Ref UseMemory
        - !Ref UseConversations
        - !Ref UseJobs
        - Statement:
            - Effect: Allow # to set reminders, mark doses and check in
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Checkins.Arn
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/extractMemory}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/extractMemory}}

  SummarizeHistory:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-summarizeHistory
      CodeUri: functions/summarizeHistory
      Timeout: 250
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      ReservedConcurrentExecutions: !If [HasCap, !Ref BackgroundConcurrency, !Ref AWS::NoValue]
      Policies:
        - !Ref Start
        - !Ref UseQuota
        - !Ref UseConversations
        - !Ref UseJobs
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/summarizeHistory}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/summarizeHistory}}

  AnalyzeCheckinTrend:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-analyzeCheckinTrend
      CodeUri: functions/analyzeCheckinTrend
      Timeout: 250
      EventInvokeConfig: {MaximumRetryAttempts: 2} # nothing but Lambda would repeat the weekly event
      Policies:
        - !Ref Start
        - !Ref UseMemory
        - !Ref UseJobs
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt Checkins.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-analyzeCheckinTrend
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-sendSubscribeMessage
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/analyzeCheckinTrend}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/analyzeCheckinTrend}}
        Weekly:
          Type: Schedule
          Properties: {Schedule: "cron(0 1 ? * MON *)", Description: Monday at 09:00 in Beijing}

  SendSubscribeMessage:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sendSubscribeMessage
      CodeUri: functions/sendSubscribeMessage
      Timeout: 60
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Policies:
        - !Ref Start
        - !Ref UseJobs
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/sendSubscribeMessage}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/sendSubscribeMessage}}

  Transcribe:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-transcribe
      CodeUri: functions/transcribe
      Policies:
        - !Ref Start
        - !Ref UseQuota
        - Statement:
            - Effect: Allow # to note what the call cost, and take that back if its owner has just been erased
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Jobs.Arn
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/transcribe}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/transcribe}}

  Login:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-login
      CodeUri: functions/login
      Policies:
        - !Ref Start
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /functions/login}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /functions/login}}

  Records:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-records
      CodeUri: functions/records
      Policies:
        - !Ref Start
        - !Ref UseQuota
        - !Ref UseMemory
        - !Ref UseConversations
        - !Ref UseJobs
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt Checkins.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-extractMemory
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-sendSubscribeMessage
      Events:
        Page: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/{proxy+}"}}
        Head: {Type: Api, Properties: {RestApiId: !Ref Api, Method: HEAD, Path: "/{proxy+}"}}
        Post: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/{proxy+}"}}
        Put: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/{proxy+}"}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/{proxy+}"}}
        Options: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: "/{proxy+}"}}

  Upkeep:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: ., WorkingDirectory: .}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-upkeep
      CodeUri: functions/upkeep
      Timeout: 250
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Policies:
        - !Ref Start
        - !Ref UseQuota
        - !Ref UseMemory
        - !Ref UseJobs
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Jobs.Arn}/index/due
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Checkins.Arn
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:BatchWriteItem]
              Resource:
                - !GetAtt Accounts.Arn
                - !GetAtt Memories.Arn
                - !GetAtt MemoryEvents.Arn
                - !GetAtt Conversations.Arn
                - !GetAtt Checkins.Arn
                - !GetAtt Jobs.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-extractMemory
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-summarizeHistory
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-analyzeCheckinTrend
                - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-sendSubscribeMessage
      Events:
        Sweep: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  # What the roles above are made of. DynamoDB authorises a transaction item by
  # item, and a write whose reply was lost is settled by reading it back.

  Start:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read the secrets, open or create an account, and check that it is live
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ssm:GetParametersByPath
            Resource: !Sub
              - arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${Path}
              - Path: !If [HasSecretsPath, !Ref SecretsPath, !Sub "/${AWS::StackName}"]
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
            Resource: !GetAtt Accounts.Arn
          - Effect: Allow # to find an owner on whom to try the identity key
            Action: [dynamodb:Query]
            Resource: !GetAtt Jobs.Arn

  UseQuota:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Count model calls
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:UpdateItem]
            Resource: !GetAtt Accounts.Arn

  UseMemory:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read and change facts, append to their log, and ask for their vectors
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
            Resource: !GetAtt Memories.Arn
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
            Resource: !GetAtt MemoryEvents.Arn
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource:
              - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-upkeep

  UseConversations:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read and write conversations
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
            Resource: !GetAtt Conversations.Arn

  UseJobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Enqueue, lease and settle jobs
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
            Resource: !GetAtt Jobs.Arn

  # Tables. They outlive the stack, unless its very first deploy rolls back.

  Accounts:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-Accounts
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Memories:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-Memories
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  MemoryEvents:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-MemoryEvents
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Conversations:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-Conversations
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Checkins:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-Checkins
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Jobs:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-Jobs
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: due, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  # The gateway. It is a REST API because an HTTP API cannot stream.

  Api:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: api
      OpenApiVersion: 3.0.1 # without it SAM also deploys a stage named Stage
      EndpointConfiguration: {Type: REGIONAL}
      MinimumCompressionSize: 1024
      TracingEnabled: !If [InChina, false, true]
      MethodSettings:
        - {ResourcePath: /*, HttpMethod: "*", ThrottlingRateLimit: !Ref RequestsPerSecond, ThrottlingBurstLimit: !Ref RequestBurst}
      AlwaysDeploy: true # or a change of Streaming alone would not reach the stage
      # An event cannot have a condition, so the two streams are written out here.
      # The functions' events are merged in; none may be ANY, which SAM merges wrongly.
      MergeDefinitions: true
      DefinitionBody:
        openapi: 3.0.1
        info: {title: !Ref AWS::StackName, version: "1"}
        paths:
          /functions/askVet/stream: !If
            - Streams
            - post:
                responses: {}
                x-amazon-apigateway-integration:
                  {type: aws_proxy, httpMethod: POST, responseTransferMode: STREAM, timeoutInMillis: 110000,
                   uri: !Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2021-11-15/functions/${AskVet.Arn}/response-streaming-invocations"}
              options:
                responses: {}
                x-amazon-apigateway-integration:
                  {type: aws_proxy, httpMethod: POST,
                   uri: !Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${AskVet.Arn}/invocations"}
            - !Ref AWS::NoValue
          /functions/askTrainer/stream: !If
            - Streams
            - post:
                responses: {}
                x-amazon-apigateway-integration:
                  {type: aws_proxy, httpMethod: POST, responseTransferMode: STREAM, timeoutInMillis: 110000,
                   uri: !Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2021-11-15/functions/${AskTrainer.Arn}/response-streaming-invocations"}
              options:
                responses: {}
                x-amazon-apigateway-integration:
                  {type: aws_proxy, httpMethod: POST,
                   uri: !Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${AskTrainer.Arn}/invocations"}
            - !Ref AWS::NoValue
      GatewayResponses: # its own refusals, worded as problems like ours
        THROTTLED:
          StatusCode: 503
          ResponseParameters: {Headers: {Retry-After: "'1'"}}
          ResponseTemplates:
            application/json: '{"title":"Service Unavailable","status":503,"code":"unavailable","detail":"too many requests at once; try again"}'
        REQUEST_TOO_LARGE:
          StatusCode: 413
          ResponseTemplates:
            application/json: '{"title":"Request Entity Too Large","status":413,"code":"too_large","detail":"the body is over the limit of 1048576 bytes, or 4194304 with photos or speech"}'
        DEFAULT_5XX:
          StatusCode: 503
          ResponseTemplates:
            application/json: '{"title":"Service Unavailable","status":503,"code":"unavailable","detail":"the function did not answer; try again"}'

  AskVetStreamPermission:
    Type: AWS::Lambda::Permission
    Condition: Streams
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref AskVet
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/functions/askVet/stream

  AskTrainerStreamPermission:
    Type: AWS::Lambda::Permission
    Condition: Streams
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref AskTrainer
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/functions/askTrainer/stream

  Domain:
    Type: AWS::ApiGateway::DomainName
    Condition: HasDomain
    Properties:
      DomainName: !Ref DomainName
      RegionalCertificateArn: !Ref CertificateArn
      EndpointConfiguration: {Types: [REGIONAL]}
      SecurityPolicy: TLS_1_2

  DomainMapping:
    Type: AWS::ApiGateway::BasePathMapping
    Condition: HasDomain
    Properties: {DomainName: !Ref Domain, RestApiId: !Ref Api, Stage: !Ref Api.Stage}

  # Logs and alarms.

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  Alarms:
    Type: AWS::SNS::Topic

  AlarmsByEmail:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  RequestsFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Functions answer with 5xx. The log lines "request failed" say why.
      Namespace: Petlore
      MetricName: RequestsFailed
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  GatewayErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The gateway answers with 5xx, because it is throttling or a function cannot start. Run petlore check.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  BackgroundErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Functions that run jobs and schedules crash, time out or cannot reach their tables.
      Metrics:
        - {Id: errors, Expression: "SUM(METRICS())"}
        - Id: extractMemory
          ReturnData: false
          MetricStat:
            {Stat: Sum, Period: 300, Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref ExtractMemory}]}}
        - Id: summarizeHistory
          ReturnData: false
          MetricStat:
            {Stat: Sum, Period: 300, Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref SummarizeHistory}]}}
        - Id: analyzeCheckinTrend
          ReturnData: false
          MetricStat:
            {Stat: Sum, Period: 300, Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref AnalyzeCheckinTrend}]}}
        - Id: sendSubscribeMessage
          ReturnData: false
          MetricStat:
            {Stat: Sum, Period: 300, Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref SendSubscribeMessage}]}}
        - Id: upkeep
          ReturnData: false
          MetricStat:
            {Stat: Sum, Period: 300, Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref Upkeep}]}}
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  JobsParkedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job has failed for hours and is now tried once a day. The log line "job parked" says why.
      Namespace: Petlore
      MetricName: JobsParked
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  JobsOverdueAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job has been due for over ten minutes, or the sweep has stopped.
      Namespace: Petlore
      MetricName: JobsOverdue
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600000 # milliseconds
      EvaluationPeriods: 3
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]

  DegradedRepliesAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasModel
    Properties:
      AlarmDescription: Over a fifth of the replies come without the model. Run petlore check.
      Namespace: Petlore
      MetricName: DegradedReplies
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Average
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.2
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  MessagesFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Alerts are not reaching WeChat. The log line "message not confirmed sent" says why.
      Namespace: Petlore
      MetricName: MessagesFailed
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ModerationFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasModeration
    Properties:
      AlarmDescription: WeChat gives no verdict, so replies are withheld. The log line "moderation gave no verdict" says why.
      Namespace: Petlore
      MetricName: ModerationFailed
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 900
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  MemoryCoverageAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasMemoryAlarms
    Properties:
      AlarmDescription: Under 85% of active owners and pets have their basic facts.
      Namespace: Petlore
      MetricName: MemoryCoverage
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Average
      Period: 86400
      ComparisonOperator: LessThanThreshold
      Threshold: 85
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  MemoryFreshnessAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasMemoryAlarms
    Properties:
      AlarmDescription: Under 40% of the facts were touched in 30 days.
      Namespace: Petlore
      MetricName: MemoryFreshness
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Average
      Period: 86400
      ComparisonOperator: LessThanThreshold
      Threshold: 40
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  MemoryInvocationRateAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasMemoryAlarms
    Properties:
      AlarmDescription: The facts matched per turn are outside 0.8 to 1.2.
      Metrics:
        - {Id: outside, Expression: "IF(matched < 0.8 OR matched > 1.2, 1, 0)"}
        - Id: matched
          ReturnData: false
          MetricStat:
            Stat: Average
            Period: 86400
            Metric: {Namespace: Petlore, MetricName: MemoryInvocationRate, Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]}
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  Url:
    Description: The base URL of the API and of the owner's page
    Value: !If [HasDomain, !Sub "https://${DomainName}", !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/api"]
  DomainTarget:
    Condition: HasDomain
    Description: What the CNAME record of DomainName must point to
    Value: !GetAtt Domain.RegionalDomainName
  LogGroup:
    Description: The logs of every function
    Value: !Ref Logs
  AlarmTopic:
    Description: Where alarms are published
    Value: !Ref Alarms
