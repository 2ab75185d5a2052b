.PHONY: api-check api-record

api-check:
	mk/api.sh check

api-record:
	mk/api.sh record '$(VERSION)'
