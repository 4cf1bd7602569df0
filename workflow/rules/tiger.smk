rule sample:
    input:
        needs("sample"),
    output:
        products("sample", "{key}"),
    log:
        log_of("sample"),
    resources:
        **slurm_resources(PLAN, "sample"),
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule tiger:
    input:
        needs("tiger"),
    output:
        products("tiger", "{key}"),
    log:
        log_of("tiger"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"
