#!/bin/sh
# Where reports go: no run or rank overwrites another's, and nothing is lost if they cannot be written.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

PAPI_EVENTS=perf::PAGE-FAULTS
export PAPI_EVENTS

# rank JOB RANK: one rank of a job, whose region has the job's name. The launcher gives no name to a job called "".
rank() {
    PMIX_NAMESPACE=$1 PMI_RANK=$2 steps "+job$1" "-job$1" 2>>"$err"
}

# One line for each folder: the regions in it, each with the number of its files.
folders() {
    find . -name 'papi_hl_output*' -type d | while read -r folder; do
        find "$folder" -mindepth 1 -exec sed -n 's/.*"name":"\([^"]*\)".*/\1/p' {} + | sort | uniq -c | xargs
    done | sort
}

each_launchers_rank_names_the_file() {
    for variable in OMPI_COMM_WORLD_RANK ALPS_APP_PE PMI_RANK PMIX_RANK PALS_RANKID SLURM_PROCID; do
        run_ok env SLURM_PROCID=9 "$variable=12" PAPI_OUTPUT_DIRECTORY="new/$variable" steps +a -a chdir
        expect [ -s "new/$variable/papi_hl_output/rank_000012.json" ]
    done
    run_ok env PMI_RANK=../1 steps +a -a
    expect [ -s "$report" ]
}

an_earlier_run_is_set_aside() {
    for name in one two three; do run_ok steps "+$name" "-$name"; done
    expect_equal "$(folders | xargs)" '1 one 1 three 1 two'
    expect_in "$report" three
}

papis_folder_is_set_aside() {
    mkdir papi_hl_output
    cp "$samples/papi-7.2.json" papi_hl_output/rank_000007.json
    rank '' 0
    expect_equal "$(count_files 'papi_hl_output-2*-*/rank_000007.json') $(ls papi_hl_output)" '1 rank_000000.json'
}

a_run_that_dies_says_so_and_leaves_no_stale_report() {
    run_ok steps +old -old
    run_ok steps +new die
    expect_equal "$(count_files 'papi_hl_output-*/*') $(folders | xargs)" '1 1 old'
    expect_in "$report" '"cut_short":"checkpoint"'
    expect_in "$report" 'left no regions'
}

ranks_that_start_long_apart_share_a_folder() {
    for job in '' a; do
        rank "$job" 0
        touch -t 200001010000 papi_hl_output "$report"
        rank "$job" 1
    done
    expect_equal "$(folders | xargs)" '2 job 2 joba'
}

ranks_that_start_at_once_share_a_folder() {
    for job in '' '' '' a a b; do
        for number in $(seq 0 15); do rank "$job" "$number" & done
        wait
    done
    expect_equal "$(folders | xargs)" '16 job 16 job 16 job 16 joba 16 joba 16 jobb'
}

jobs_that_run_at_once_keep_apart() {
    for number in $(seq 0 7); do
        for job in a b c/../d; do rank "$job" "$number" & done
    done
    wait
    expect_equal "$(folders | xargs)" '8 joba 8 jobb 8 jobc/../d'
}

programs_that_run_at_once_keep_apart() {
    for number in $(seq 1 16); do steps +a -a 2>>"$err" & done
    wait
    expect_equal "$(folders | uniq -c | xargs)" '16 1 a'
}

each_program_in_a_slurm_shell_is_a_run() {
    export SLURM_JOB_ID=7 SLURM_PROCID=0
    run_ok steps +batch -batch
    run_ok steps +batch -batch
    export SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1
    run_ok steps +shell -shell
    run_ok steps +shell -shell
    expect_equal "$(folders | xargs)" '1 batch 1 batch 1 shell 1 shell'
}

a_folder_that_cannot_be_written_gives_a_summary() {
    need_software_events
    touch plain_file papi_hl_output
    for PAPI_OUTPUT_DIRECTORY in plain_file/below /proc/self .; do
        export PAPI_OUTPUT_DIRECTORY
        run_ok env PAPI_VERBOSE=0 steps +outer repeat=1500 [ +inner touch=1 -inner ] -outer
        expect_err 'cannot write .*papi_hl_output/rank_000000.json: .*PAPI_OUTPUT_DIRECTORY'
        expect_err "'inner' in 'outer': calls 1500, real_time_nsec [0-9]+, perf::PAGE-FAULTS [0-9]{4}$"
        expect_empty "$out"
    done
}

a_limit_on_file_size_gives_a_summary_and_no_part_of_a_file() {
    case $CFLAGS in *--coverage*) skip "gcov's own files pass the limit" ;; esac
    run_ok steps file-limit=4096 repeat=1000 [ +a -a ]
    expect_err 'cannot write .*[Ff]ile too large'
    expect_err "'a': calls 1000"
    expect_equal "$(ls -A papi_hl_output)" rank_000000.json
    expect_in "$report" '"threads":\{\}'
}

a_full_disk_gives_a_summary_and_no_part_of_a_file() {
    need_guest
    mkdir small
    mount -t tmpfs -o size=16k tmpfs small
    run env PAPI_OUTPUT_DIRECTORY=small steps repeat=1000 [ +a -a ]
    left=$(ls -A small/papi_hl_output)
    umount small
    expect_status 0
    expect_err 'cannot write .*No space left'
    expect_err "'a': calls 1000"
    expect_equal "$left" rank_000000.json
}

a_folder_that_cannot_be_moved_is_shared() {
    need_guest
    mkdir papi_hl_output
    mount -t tmpfs tmpfs papi_hl_output
    steps +one -one && steps +two -two && found=$(folders)
    umount papi_hl_output
    expect_equal "$found" '1 one 1 two'
}

a_link_stays_and_no_run_in_it_is_lost() {
    mkdir elsewhere
    ln -s elsewhere papi_hl_output
    for name in one two; do run_ok steps "+$name" "-$name"; done
    expect [ -L papi_hl_output ]
    expect_equal "$(count_files 'elsewhere/*') $(find elsewhere -type f -exec grep '"run":' {} + | cut -d: -f3 | uniq | wc -l)" '2 2'
}

a_run_follows_its_file_when_a_newer_one_moves_it() {
    for job in '' named; do
        export STEP_COMMAND="PMIX_NAMESPACE=${job:+other} PMI_RANK=0 steps +newer -newer"
        run_ok env PMIX_NAMESPACE="$job" PMI_RANK=0 steps +older shell -older
        expect_in "$report" '"name":"newer"'
    done
    expect_equal "$(folders | xargs)" '1 newer 1 newer 1 older 1 older'
}

a_rank_that_an_older_run_lacked_ends_up_with_its_own() {
    rank '' 0
    export STEP_COMMAND='PMI_RANK=0 steps +new -new'
    run_ok env PMI_RANK=1 steps +new shell -new
    expect_equal "$(folders | xargs)" '1 job 2 new'
}

a_folder_that_was_removed_meanwhile_is_made_again() {
    run_ok env STEP_COMMAND='rm -r papi_hl_output' steps +work shell -work
    expect_equal "$(folders)" '1 work'
}

another_users_folder_is_left_alone() {
    need_root
    need_plain_build
    mkdir -m 1777 common
    chmod 755 . ..
    cd common || return
    for mask in 022 077; do
        umask "$mask"
        run_ok steps user=61001 +first -first
        run_ok steps user=61002 +second -second
        expect_err "another user's, so the report goes to papi_hl_output-"
        expect_in "$report" first
    done
    expect_equal "$(folders | xargs)" '1 first 1 first 1 second 1 second'
}

run_cases a_link_stays_and_no_run_in_it_is_lost a_run_follows_its_file_when_a_newer_one_moves_it \
    a_rank_that_an_older_run_lacked_ends_up_with_its_own a_folder_that_was_removed_meanwhile_is_made_again \
    another_users_folder_is_left_alone \
    each_launchers_rank_names_the_file an_earlier_run_is_set_aside papis_folder_is_set_aside \
    a_run_that_dies_says_so_and_leaves_no_stale_report ranks_that_start_long_apart_share_a_folder \
    ranks_that_start_at_once_share_a_folder jobs_that_run_at_once_keep_apart programs_that_run_at_once_keep_apart \
    each_program_in_a_slurm_shell_is_a_run a_folder_that_cannot_be_written_gives_a_summary \
    a_limit_on_file_size_gives_a_summary_and_no_part_of_a_file a_full_disk_gives_a_summary_and_no_part_of_a_file \
    a_folder_that_cannot_be_moved_is_shared
