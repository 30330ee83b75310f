# Include from .gitlab-ci.yml. The runner has a GPU, and gpuvet on its PATH.
# The baseline is the file ci/baseline.json in the repository; docs/gate-ci.md says how to renew it.
gpuvet:
  tags: [gpu]
  resource_group: gpu
  timeout: 1h
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # Build and install the driver or the kernels under test here.
    - >
      gpuvet run --suite ci --device gpu --require-gpus 1 --machine gpu-runner
      --label "$CI_COMMIT_SHA" --output new.json
    - |
      if [ ! -f ci/baseline.json ]; then
        echo "No baseline yet: commit this job's new.json as ci/baseline.json"
        exit 4
      fi
    - gpuvet compare ci/baseline.json new.json --format markdown >comparison.md || true
    - gpuvet compare ci/baseline.json new.json || exit $?
  after_script:
    - gpuvet export new.json --format junit --output junit.xml
  allow_failure:
    exit_codes: [4] # "can't tell" shows as a warning
  artifacts:
    when: always
    paths: [new.json, comparison.md]
    reports:
      junit: junit.xml
