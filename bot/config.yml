recipe: default.v1
assistant_id: claimlight
# Rasa allows jieba only under `zh`; it cuts English at spaces just as well.
language: zh

pipeline:
  - name: routing.WordTokenizer
  - name: CountVectorsFeaturizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 1
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 500
  - name: routing.CommandGuard
  - name: routing.IntentReader

policies:
  - name: RulePolicy
