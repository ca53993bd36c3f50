//! Frames and queries allocate nothing once warm, and a frame's working memory is small.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gridcast::*;

struct Counting;

static CALLS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes straight to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.fetch_add(1, Relaxed);
        BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_once_warm(mut work: impl FnMut()) -> usize {
    (0..4).for_each(|_| work());
    let before = CALLS.load(Relaxed);
    (0..70).for_each(|_| work());
    CALLS.load(Relaxed) - before
}

fn light_takes_little_memory_and_none_anew(castle: &World, frame: &mut Frame) {
    let mut world = castle.clone();
    let lamp = world.lights().next().unwrap().0;
    let before = BYTES.load(Relaxed);
    let mut engine = Engine::cpu(1).unwrap();
    let mut small = Frame::new(320, 180).unwrap();
    let camera = Camera::new(world.start().unwrap());
    let mut day = || {
        world.edit_atmosphere(|air| air.sun.iter_mut().for_each(|sun| sun.yaw = 240.0 - sun.yaw)).unwrap();
        world.edit_light(lamp, |light| light.intensity = 1.0 - light.intensity).unwrap();
        engine.render(&world, &camera, &mut small).unwrap();
    };
    // The journals of edits fill first.
    (0..200).for_each(|_| day());
    assert_eq!(allocations_once_warm(day), 0);
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        engine.render(&world, &app::scenes::awkward_camera(&world, random), &mut small).unwrap();
    }
    let megabytes = (BYTES.load(Relaxed) - before) as f64 / 1e6;
    println!("the built-in level's light takes {megabytes:.1} MB");
    assert!(megabytes < 32.0);

    let mut plain = World::new(4096, 4096).unwrap();
    plain.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None).unwrap();
    plain.edit_atmosphere(|air| air.sun = Some(Sun::new(0.0, 30.0))).unwrap();
    let mut from_above = Camera::new(Pose::new(0.0, 2048.0, 0.0));
    (from_above.eye, from_above.pitch) = (Some(1000.0), -45.0);
    let before = BYTES.load(Relaxed);
    let mut engine = Engine::cpu(1).unwrap();
    engine.render(&plain, &from_above, frame).unwrap();
    let megabytes = (BYTES.load(Relaxed) - before) as f64 / 1e6;
    println!("a view in which each sample has a patch of its own takes {megabytes:.1} MB");
    assert!((64.0..128.0).contains(&megabytes));
}

// One test, since the counts are for the whole process.
#[test]
fn warm_work_allocates_nothing() {
    let (world, mut frame) = (builtin_level().unwrap(), Frame::new(1920, 1080).unwrap().with_depth());
    let camera = Camera::new(world.start().unwrap());
    // The pools live to the end, since a thread allocates as it shuts down.
    let pools = [1, 2].map(|threads| (threads, rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()));
    for (threads, pool) in &pools {
        // From outside a pool, rayon's own queue takes a new block for every 63 jobs.
        pool.broadcast(|_| ());
        pool.install(|| {
            let (before, mut engine) = (BYTES.load(Relaxed), Engine::new(Backend::Cpu).unwrap());
            assert_eq!(
                allocations_once_warm(|| assert!(engine.render(&world, &camera, &mut frame).is_ok())),
                0,
                "{threads} threads"
            );
            let bytes = BYTES.load(Relaxed) - before;
            println!("a frame on {threads} threads takes {:.1} MB", bytes as f64 / 1e6);
            assert!(bytes < 5 << 20, "{bytes} bytes on {threads} threads");
        });
    }
    light_takes_little_memory_and_none_anew(&world, &mut frame);
    let (blast, mut seen, mut count) = (Blast::new([5, 11], 40, 9.0).unwrap(), Seen::new(), 0);
    let queries = || {
        blast.for_each(&world, |_| count += 1).unwrap();
        Blast::new([6, 11], 40, 5.0).unwrap().with_falloff(Falloff::LINEAR).for_each(&world, |_| count += 1).unwrap();
        Tree::new(9).unwrap().walk(&world, [5, 11], 0, |_, depth| Some(depth + 1)).unwrap();
        Sight::new([5, 11], 40).unwrap().compute(&world, &mut seen).unwrap();
        assert!(Ray::new([5.5, 11.5], [1.0, 0.2], Stops::Movement).unwrap().cast(&world).is_some());
    };
    assert_eq!(allocations_once_warm(queries), 0);

    let mut small = World::new(15, 15).unwrap();
    let sprite = small.add_sprite(Sprite::new(TextureId::GREY, [1.5, 1.5])).unwrap();
    let before = BYTES.load(Relaxed);
    (0..100_000).for_each(|step| small.edit_sprite(sprite, |sprite| sprite.position.x = f64::from(step % 15)).unwrap());
    assert!(BYTES.load(Relaxed) - before < 4 << 10, "the journals of a small world grew");

    let mut large = World::new(1024, 1024).unwrap();
    let wall = large.add_tile(Tile::wall(TextureId::GREY)).unwrap();
    let before = BYTES.load(Relaxed);
    let floor = large.add_floor(1.125).unwrap();
    large.fill_floor(floor, |cell| Some(if (cell.x ^ cell.y) % 7 == 0 { wall } else { TileId::EMPTY })).unwrap();
    let grid = large.floor_grid(floor).unwrap();
    let lidar = Lidar::new(1080, 360.0, 99.0).unwrap();
    Engine::cpu(1).unwrap().scan(grid, &lidar, &[Pose::new(1.5, 0.5, 0.0); 4096], &mut vec![0.0; 1080 * 4096]).unwrap();
    let bytes_a_cell = (BYTES.load(Relaxed) - before) as f64 / f64::from(1 << 20);
    assert!((2.0..6.0).contains(&bytes_a_cell), "a further floor takes {bytes_a_cell} bytes a cell");
    assert_ne!(allocations_once_warm(|| drop(std::hint::black_box(vec![1]))), 0);
}
