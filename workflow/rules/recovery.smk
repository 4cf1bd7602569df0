rule recover:
    input:
        needs("recover"),
    output:
        products("recover", "{key}"),
    log:
        "work/logs/recover/{key}.log",
    threads: spare_cores("recover")
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule assess:
    input:
        needs("assess"),
    output:
        products("assess", "{key}"),
    log:
        "work/logs/assess/{key}.log",
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule collect:
    input:
        needs("collect"),
    output:
        products("collect", "{key}"),
    log:
        "work/logs/collect/{key}.log",
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"
