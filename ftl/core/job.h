#pragma once

#include <deque>
#include <new>
#include <vector>

#include "ftl/core/setup.h"
#include "ftl/request.h"

namespace nandscope::ftl {

struct Job;

/// Whoever starts a job hears of its end, and then owns it again.
class JobClient {
 public:
  virtual void on_done(Job& job) = 0;

 protected:
  ~JobClient() = default;
};

enum class Task : std::uint8_t {
  read,
  write,
  trim,
  collect,  ///< A step of collection: half of a move, or an erase.
  pad,      ///< Fills a word line.
};

/// Who writes a page. Each has an open block of its own in every plane, except that collection shares the
/// host's unless Config::gc_own_block is set.
enum class Stream : std::uint8_t {
  host,
  collection,
  cold,    ///< Moved by static wear levelling, to rest in the most worn free block.
  placed,  ///< Written in no simulated time, so it must not share a block with programs in flight.
};

/// The work on one page. It is also the flash command of its current step.
struct Job : hw::Command {
  Job() = default;
  Job(Task its_task, Lpn page, JobClient* its_client) : task(its_task), lpn(page), client(its_client) {}

  Task task = Task::read;
  Stream stream = Stream::host;
  bool whole = false;     ///< A write that needs nothing of the old page.
  bool rewrite = false;   ///< A write that changes only the page's ISPP step.
  std::uint8_t slot = 0;  ///< Which of its die's operations in flight it belongs to.
  Lpn lpn;
  Edit edit;  ///< What a write does to the page, or what buffered writes add to a read.
  JobClient* client = nullptr;
  Request* host = nullptr;  ///< The request that waits for it, if any.

  Place place;                   ///< A waiting program knows only its plane.
  PlaneId old_plane = no_plane;  ///< Where a write's page lives until the write is done.
  std::uint64_t note = 0;        ///< For the client's own use.
  std::uint64_t order = 0;       ///< Rises in the order of joining the dies' queues.
  Time due = 0;
  RequestTimes path;

  Job* previous = nullptr;
  Job* next = nullptr;
};

/// A queue that allocates nothing. A job is in at most one.
class JobList {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  /// Null if empty. Job::next leads to the rest.
  Job* front() const { return front_; }

  void push(Job& job) {
    job.previous = back_;
    job.next = nullptr;
    (back_ ? back_->next : front_) = &job;
    back_ = &job;
    ++size_;
  }
  void remove(Job& job) {
    (job.previous ? job.previous->next : front_) = job.next;
    (job.next ? job.next->previous : back_) = job.previous;
    --size_;
  }
  Job& pop() {
    Job& job = *front_;
    remove(job);
    return job;
  }

 private:
  Job* front_ = nullptr;
  Job* back_ = nullptr;
  std::size_t size_ = 0;
};

class JobPool {
 public:
  /// A job that serves request number `request`.
  Job& make(Task task, Lpn lpn, JobClient* client, std::uint64_t request) {
    if (spare_.empty()) spare_.push_back(&jobs_.emplace_back());
    Job& job = *new (spare_.back()) Job(task, lpn, client);
    spare_.pop_back();
    job.request = request;
    return job;
  }
  void free(Job& job) { spare_.push_back(&job); }
  std::size_t in_use() const { return jobs_.size() - spare_.size(); }

 private:
  std::deque<Job> jobs_;
  std::vector<Job*> spare_;
};

}  // namespace nandscope::ftl
