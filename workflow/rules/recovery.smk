rule recover:
    input:
        needs("recover"),
    output:
        products("recover", "{key}"),
    log:
        log_of("recover"),
    threads: launch.threads("recover")
    resources:
        **slurm_resources(PLAN, "recover"),
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule assess:
    input:
        needs("assess"),
    output:
        products("assess", "{key}"),
    log:
        log_of("assess"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule collect:
    input:
        needs("collect"),
    output:
        products("collect", "{key}"),
    log:
        log_of("collect"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"
