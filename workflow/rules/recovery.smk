rule recover:
    output:
        products("recover", "{key}"),
    log:
        "work/logs/recover/{key}.log",
    threads: spare_cores("recover")
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule confusion:
    input:
        needs("confusion"),
    output:
        products("confusion", "{key}"),
    log:
        "work/logs/confusion/{key}.log",
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"
