rule check_trials:
    input:
        needs("check_trials"),
    output:
        products("check_trials", "{key}"),
    log:
        log_of("check_trials"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule fit:
    input:
        needs("fit"),
    output:
        products("fit", "{key}"),
    log:
        log_of("fit"),
    threads: launch.threads("fit")
    resources:
        **slurm_resources(PLAN, "fit"),
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule combine:
    input:
        needs("combine"),
    output:
        products("combine", "{key}"),
    log:
        log_of("combine"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule compare:
    input:
        needs("compare"),
    output:
        products("compare", "{key}"),
    log:
        log_of("compare"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"
