rule report:
    input:
        needs("report"),
    output:
        products("report", "{key}"),
    log:
        log_of("report"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


# The results are not its outputs, which Snakemake would delete before it ran.
rule publish:
    input:
        needs("publish"),
    output:
        products("publish", "{key}"),
    log:
        log_of("publish"),
    localrule: True
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"
