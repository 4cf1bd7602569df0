rule check_trials:
    output:
        planned("check_trials"),
    log:
        "work/logs/check_trials.log",
    shell:
        "{STAGE} {rule} all {threads} >{log:q} 2>&1"


# One new shard has them all written again, but a key vouches for its content: hence ancient.
rule fit:
    input:
        lambda wildcards: ancient(needed_files(PLAN, "fit", wildcards.key)),
    output:
        products("fit", "{key}"),
    log:
        "work/logs/fit/{key}.log",
    threads: spare_cores("fit")
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule combine:
    input:
        needs("combine"),
        ancient(planned("check_trials")),
    output:
        products("combine", "{key}"),
    log:
        "work/logs/combine/{key}.log",
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


rule compare:
    input:
        needs("compare"),
    output:
        products("compare", "{key}"),
    log:
        "work/logs/compare/{key}.log",
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"
